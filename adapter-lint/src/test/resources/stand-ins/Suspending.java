package dev.loopbridge.spring;

public @interface Suspending {}
