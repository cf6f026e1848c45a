package dev.loopbridge.spring;

import static dev.loopbridge.spring.TransactionFixture.run;
import static dev.loopbridge.spring.TransactionFixture.surviving;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurationPackage;
import org.springframework.context.annotation.Import;

/** What a {@code @DataR2dbcTest} can do. That annotation's package depends on the version of Boot. */
public abstract class DataSliceContract {
  @SpringBootConfiguration
  @AutoConfigurationPackage
  @Import({Transactions.class, Notes.class})
  public static class Application {}

  @Test
  void sliceRunsAPlainTransactionalMethodWithNoConfiguration(
      @Autowired Transactions tx, @Autowired Notes notes) throws Exception {
    run(() -> {
      tx.required(() -> notes.write("kept"));
      surviving(() -> tx.required(() -> {
        notes.write("undone");
        throw new IOException();
      }));
    });

    assertThat(notes.committed()).containsExactly("kept");
  }
}
