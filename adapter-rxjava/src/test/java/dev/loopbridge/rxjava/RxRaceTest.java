package dev.loopbridge.rxjava;

import dev.loopbridge.stress.RaceSuite;

class RxRaceTest extends RaceSuite {
  RxRaceTest() {
    super(new RxForms());
  }
}
