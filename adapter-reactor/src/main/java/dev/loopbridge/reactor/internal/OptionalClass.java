package dev.loopbridge.reactor.internal;

import org.jspecify.annotations.Nullable;

/** Looks for the classes of optional dependencies. */
public final class OptionalClass {
  private OptionalClass() {}

  /** Returns the class of that name, which this module can then read, or null if it is absent. */
  public static @Nullable Class<?> find(String name) {
    try {
      Class<?> found = Class.forName(name, false, OptionalClass.class.getClassLoader());
      // It may be on the class path while this library is on the module path.
      OptionalClass.class.getModule().addReads(found.getModule());
      return found;
    } catch (ClassNotFoundException absent) {
      return null;
    }
  }
}
