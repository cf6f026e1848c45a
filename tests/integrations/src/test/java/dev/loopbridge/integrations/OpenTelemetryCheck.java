package dev.loopbridge.integrations;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An agent is slow to start, so this runs in {@code .ci/run}. */
class OpenTelemetryCheck {
  @Test
  void bodiesTasksAndThreadsHaveTheirParentsSpanWithoutMicrometer(@TempDir Path directory)
      throws Exception {
    String output = new Jvm(directory)
        .onClassPathAllBut("opentelemetry-javaagent", "micrometer")
        .with(
            "-javaagent:" + Jvm.find("opentelemetry-javaagent"),
            "-Dotel.traces.exporter=none",
            "-Dotel.metrics.exporter=none",
            "-Dotel.logs.exporter=none",
            "-Dotel.resource.providers.aws.enabled=false",
            "-Dotel.resource.providers.azure.enabled=false",
            "-Dotel.resource.providers.gcp.enabled=false")
        .run(UnderOpenTelemetry.class);

    assertThat(output).contains("Micrometer: false", "Places: 19", "Wrong spans: {}");
  }
}
