package dev.loopbridge.rxjava;

import dev.loopbridge.stress.ScaleSuite;

class RxScaleTest extends ScaleSuite {
  RxScaleTest() {
    super(new RxForms());
  }
}
