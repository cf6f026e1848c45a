package dev.loopbridge.test;

import java.lang.reflect.Field;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;

/** Those of Reactor and RxJava that are on the class path. */
final class Libraries {
  private final List<Library> present = new ArrayList<>();
  private final List<SourceType<?>> sourceTypes = new ArrayList<>();

  /** Takes the list to which each change adds what undoes it. */
  Libraries(Deque<Runnable> undo) {
    if (isPresent("reactor.core.publisher.Mono")) {
      present.add(new ReactorLibrary(undo));
    }
    if (isPresent("io.reactivex.rxjava3.core.Single")) {
      present.add(new RxLibrary(undo));
    }
    present.forEach(library -> sourceTypes.addAll(library.sourceTypes()));
    sourceTypes.add(new SourceType<>(Publisher.class, SourceType.Values.MANY, p -> p, p -> p));
  }

  static boolean isPresent(String className) {
    try {
      Class.forName(className, false, Libraries.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException absent) {
      return false;
    }
  }

  void takeOverSchedulers() {
    present.forEach(Library::takeOverSchedulers);
  }

  /** Returns the source type that {@code type} is or extends, if there is one. */
  @Nullable
  SourceType<?> sourceTypeOf(Class<?> type) {
    for (SourceType<?> known : sourceTypes) {
      if (known.type().isAssignableFrom(type)) {
        return known;
      }
    }
    return null;
  }

  /** Returns a fake's {@code source} as a publisher on virtual time, in the Context of {@code reader}. */
  Publisher<?> prepare(Object source, Subscriber<?> reader) {
    takeOverSchedulersOf(source);
    Publisher<?> answer =
        Objects.requireNonNull(sourceTypeOf(source.getClass())).publisherOf(source);
    for (Library library : present) {
      answer = library.inContextOf(reader, answer);
    }
    return answer;
  }

  /** A mock's answer is usually built before the check, and so holds the real schedulers. */
  private void takeOverSchedulersOf(Object source) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Deque<Object> upstream = new ArrayDeque<>(List.of(source));
    while (!upstream.isEmpty()) {
      Object next = upstream.pop();
      if (next instanceof Object[] several && seen.add(next)) {
        Arrays.stream(several).filter(Objects::nonNull).forEach(upstream::add);
      } else if (sourceTypeOf(next.getClass()) != null && seen.add(next)) {
        present.forEach(library -> library.takeOverSchedulerOf(next));
        for (Field field : Fields.of(next.getClass())) {
          Object held = Fields.read(field, next);
          if (held != null) {
            upstream.add(held);
          }
        }
      }
    }
  }
}
