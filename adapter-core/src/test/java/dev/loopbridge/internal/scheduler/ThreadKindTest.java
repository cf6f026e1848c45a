package dev.loopbridge.internal.scheduler;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ThreadKindTest {
  @ParameterizedTest
  @CsvSource({"17, PLATFORM", "21, PLATFORM", "23, PLATFORM", "24, VIRTUAL", "25, VIRTUAL"})
  void tasksAreVirtualThreadsFromJava24(int javaVersion, ThreadKind expected) {
    assertEquals(expected, ThreadKind.choose("", javaVersion));
  }

  @ParameterizedTest
  @CsvSource({
    "platform, 25, PLATFORM",
    "pooled, 17, POOLED",
    "virtual, 21, VIRTUAL",
    "' Pooled ', 25, POOLED"
  })
  void thePropertyOverridesTheDefault(String property, int javaVersion, ThreadKind expected) {
    assertEquals(expected, ThreadKind.choose(property, javaVersion));
  }

  @Test
  void virtualIsRefusedOnJava17() {
    assertThatThrownBy(() -> ThreadKind.choose("virtual", 17))
        .hasMessageContainingAll("loopbridge.threads", "Java 17");
  }

  @Test
  void anyOtherValueIsAnErrorThatListsTheRightOnes() {
    assertThatThrownBy(() -> ThreadKind.choose("loom", 25))
        .hasMessageContainingAll("loopbridge.threads", "loom", "platform, pooled or virtual");
  }
}
