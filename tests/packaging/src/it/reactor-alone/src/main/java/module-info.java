module example {
  requires dev.loopbridge.reactor;
}
