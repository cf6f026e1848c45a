package dev.loopbridge.samples;

import static dev.loopbridge.test.MigrationCheck.compare;
import static java.time.Duration.ofSeconds;

import dev.loopbridge.test.MigrationCheck;
import dev.loopbridge.test.Probe;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.TestInstance;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * What the forms in the operator tables of migration.md call. Each run of a migration check sets the
 * fields anew, so that the forms can be written here just as in the tables.
 */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TableFixture {
  /** The check answers each call in a later step, so sources that are ready at once are tried apart. */
  enum Source {
    WATCHED,
    READY_VALUE,
    READY_EMPTY,
    READY_ERROR
  }

  interface Service {
    Mono<String> load(String key);

    Mono<Void> close(String resource);

    void log(Object event);
  }

  record Row(String name, Supplier<Publisher<?>> operator, Supplier<Publisher<?>> straightLine) {
    @Override
    public String toString() {
      return name;
    }
  }

  final List<String> keys = List.of("k", "l", "m");
  final Duration limit = ofSeconds(1);

  private Probe probe;
  private Service service;
  private Source first;
  private Source rest;

  /** Sets the subclass's fields from {@link #first}, {@link #second} and {@link #stream}. */
  abstract void setSources();

  final void assertSameWithEachKindOfSource(Row row) {
    for (Source source : Source.values()) {
      check(source, Source.WATCHED, row.operator(), row.straightLine()).assertSame();
      if (source != Source.WATCHED) {
        check(Source.WATCHED, source, row.operator(), row.straightLine()).assertSame();
        check(Source.READY_VALUE, source, row.operator(), row.straightLine()).assertSame();
      }
    }
  }

  final MigrationCheck check(Supplier<Publisher<?>> chain, Supplier<Publisher<?>> body) {
    return check(Source.WATCHED, Source.WATCHED, chain, body);
  }

  /** @param first how {@code a} answers; {@code rest} is for {@code b} and {@code load} */
  final MigrationCheck check(
      Source first, Source rest, Supplier<Publisher<?>> chain, Supplier<Publisher<?>> body) {
    this.first = first;
    this.rest = rest;
    return compare(given -> start(given, chain), given -> start(given, body));
  }

  final Mono<String> first() {
    return as(first, "a", probe.source("a", Mono.just("a")));
  }

  final Mono<String> second() {
    return as(rest, "b", probe.source("b", Mono.just("b")));
  }

  final Flux<String> stream() {
    return probe.source("items", Flux.just("x", "y"));
  }

  final Mono<String> loaded(String key) {
    return as(rest, "load " + key, service.load(key));
  }

  final Mono<Void> close(String resource) {
    return service.close(resource);
  }

  final void log(Object event) {
    service.log(event);
  }

  final String format(String value) {
    return "<" + value + ">";
  }

  /** A watched value passes, and a ready one does not. */
  final boolean isValid(String value) {
    return !value.startsWith("ready");
  }

  final String nextKey() {
    log("key");
    return "k";
  }

  /** Returns the rows of the tables, each with its operator, RxJava's name for it, and its form. */
  static List<MatchResult> tableRows() throws IOException {
    return inTables("(?m)^\\| `([^`]+)` \\| (?:`(\\w+)`|none) \\| `([^`]+)`");
  }

  static List<MatchResult> inTables(String pattern) throws IOException {
    String tables =
        Files.readString(Path.of("../migration.md")).split("## Operators|## What to", -1)[1];
    return Pattern.compile(pattern).matcher(tables).results().toList();
  }

  /** Returns the source of {@code test}, without white space. */
  static String sourceOf(Class<?> test) throws IOException {
    return Files.readString(Path.of("src/test/java", test.getName().replace('.', '/') + ".java"))
        .replaceAll("\\s", "");
  }

  /** Each form waits for a watched source first, since the check needs one. */
  private Publisher<Object> start(Probe given, Supplier<Publisher<?>> form) {
    probe = given;
    service = probe.watch(Service.class, new FakeService());
    setSources();
    return probe.source("start", Mono.empty()).thenMany(form.get()).cast(Object.class);
  }

  private Mono<String> as(Source source, String name, Mono<String> watched) {
    Mono<String> started = Mono.fromRunnable(() -> log("start " + name));
    return switch (source) {
      case WATCHED -> watched;
      case READY_VALUE -> started.defaultIfEmpty("ready " + name);
      case READY_EMPTY -> started;
      case READY_ERROR -> started.then(Mono.error(() -> new IOException(name)));
    };
  }

  private static final class FakeService implements Service {
    @Override
    public Mono<String> load(String key) {
      return Mono.just("load " + key);
    }

    @Override
    public Mono<Void> close(String resource) {
      return Mono.empty();
    }

    @Override
    public void log(Object event) {}
  }
}
