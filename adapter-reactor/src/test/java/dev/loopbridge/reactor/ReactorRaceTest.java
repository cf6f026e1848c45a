package dev.loopbridge.reactor;

import dev.loopbridge.stress.RaceSuite;

class ReactorRaceTest extends RaceSuite {
  ReactorRaceTest() {
    super(new ReactorForms());
  }
}
