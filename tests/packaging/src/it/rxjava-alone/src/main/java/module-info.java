module example {
  requires dev.loopbridge.rxjava;
}
