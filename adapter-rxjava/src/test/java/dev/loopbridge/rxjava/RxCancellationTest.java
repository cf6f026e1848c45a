package dev.loopbridge.rxjava;

import dev.loopbridge.contract.CancellationSuite;

class RxCancellationTest extends CancellationSuite {
  RxCancellationTest() {
    super(new RxForms());
  }
}
