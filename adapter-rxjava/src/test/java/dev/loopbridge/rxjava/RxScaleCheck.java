package dev.loopbridge.rxjava;

import dev.loopbridge.stress.ScaleSuite;

class RxScaleCheck extends ScaleSuite {
  RxScaleCheck() {
    super(new RxForms());
  }
}
