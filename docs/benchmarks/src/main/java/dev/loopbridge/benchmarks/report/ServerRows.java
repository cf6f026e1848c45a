package dev.loopbridge.benchmarks.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loopbridge.benchmarks.VertxServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;

/** The rows that load a real server. One process serves all the forms that a row compares. */
final class ServerRows {
  private static final String OFFER =
      "{\"name\":\"Steel kettle\",\"cents\":4000,\"stock\":100,\"shippingCents\":420}";
  private static final String CREDENTIALS = "Authorization: Basic "
      + Base64.getEncoder().encodeToString("alice:alice-key".getBytes(UTF_8));

  private ServerRows() {}

  /** A second process serves the pricing stub, whose CPU time would otherwise dilute the difference. */
  static void measureService(String jar, Effort.Load effort, Table table)
      throws IOException, InterruptedException {
    int stubPort = freePort();
    try (Child stub = start("-jar", jar, "--server.port=0", "--pricing.stub-port=" + stubPort);
        Child service =
            start("-jar", jar, "--server.port=0", "--pricing.url=http://127.0.0.1:" + stubPort)) {
      Load.awaitPort(stub);
      List<Figure> cpu = new Load(service, CREDENTIALS, OFFER)
          .compare(effort, List.of("/migrated/offers/kettle", "/reactor/offers/kettle"));
      double target = "pooled".equals(System.getProperty("loopbridge.threads")) ? 1.25 : 1.0;
      table.compare(
          "the example service's fan-out endpoint, CPU per request",
          cpu.get(0),
          List.of(new Table.Comparison("its plain Reactor form", cpu.get(1), target)));
    }
  }

  static void measureVertx(Effort.Load effort, Table table)
      throws IOException, InterruptedException {
    try (Child server =
        start("-cp", System.getProperty("java.class.path"), VertxServer.class.getName())) {
      List<Figure> cpu = new Load(server, "Accept: text/plain", "3")
          .compare(effort, List.of("/migrated", "/kotlin", "/chain"));
      table.compare(
          "a Vert.x request with three awaits, CPU per request",
          cpu.get(0),
          List.of(
              new Table.Comparison("Kotlin, `coAwait()`", cpu.get(1), null),
              new Table.Comparison("operators, `flatMap`", cpu.get(2), null)));
    }
  }

  private static Child start(String... arguments) throws IOException {
    return Child.java(
        Stream.concat(Stream.of("-Xms1g", "-Xmx1g", "-XX:+AlwaysPreTouch"), Stream.of(arguments))
            .toArray(String[]::new));
  }

  private static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
