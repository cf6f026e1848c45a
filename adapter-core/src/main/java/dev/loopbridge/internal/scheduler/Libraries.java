package dev.loopbridge.internal.scheduler;

import java.util.ServiceLoader;
import java.util.function.Predicate;

/** All the libraries that a bridge is present for. */
final class Libraries implements Library {
  private final Library[] present = load();

  private static Library[] load() {
    return ServiceLoader.load(Library.class, Library.class.getClassLoader()).stream()
        .map(ServiceLoader.Provider::get)
        .toArray(Library[]::new);
  }

  @Override
  public boolean isNonBlockingThread() {
    return any(Library::isNonBlockingThread);
  }

  @Override
  public Runnable onSchedule(Runnable work) {
    Runnable decorated = work;
    for (Library library : present) {
      decorated = library.onSchedule(decorated);
    }
    return decorated;
  }

  @Override
  public boolean propagatesThreadLocals() {
    return any(Library::propagatesThreadLocals);
  }

  @Override
  public boolean isOneValuePublisher(Object value) {
    return any(library -> library.isOneValuePublisher(value));
  }

  @Override
  public boolean isComposite(Throwable error) {
    return any(library -> library.isComposite(error));
  }

  private boolean any(Predicate<Library> question) {
    for (Library library : present) {
      if (question.test(library)) {
        return true;
      }
    }
    return false;
  }
}
