package dev.loopbridge.reactor;

import dev.loopbridge.stress.FaultSuite;

class ReactorFaultTest extends FaultSuite {
  ReactorFaultTest() {
    super(new ReactorForms());
  }
}
