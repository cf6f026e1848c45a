package dev.loopbridge.internal.scheduler;

/** Looks for the classes of this module's optional dependencies. */
public final class OptionalClass {
  private OptionalClass() {}

  /** Returns whether there is a class of that name. If there is, this module can then read it. */
  public static boolean isPresent(String name) {
    try {
      Class<?> found = Class.forName(name, false, OptionalClass.class.getClassLoader());
      // It may be on the class path while this library is on the module path.
      OptionalClass.class.getModule().addReads(found.getModule());
      return true;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }
}
