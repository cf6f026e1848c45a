package dev.loopbridge.reactor;

import dev.loopbridge.contract.CancellationSuite;

class ReactorCancellationTest extends CancellationSuite {
  ReactorCancellationTest() {
    super(new ReactorForms());
  }
}
