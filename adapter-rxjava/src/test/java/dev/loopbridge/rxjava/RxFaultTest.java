package dev.loopbridge.rxjava;

import dev.loopbridge.stress.FaultSuite;

class RxFaultTest extends FaultSuite {
  RxFaultTest() {
    super(new RxForms());
  }
}
