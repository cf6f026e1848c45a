package dev.loopbridge.example.orders;

import dev.loopbridge.example.pricing.Price;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.http.codec.ServerSentEvent;

/** The events of a sale's stream, and how often its heartbeat goes out. */
@ConfigurationProperties("sales")
record SaleEvents(Duration heartbeatPeriod) {
  ServerSentEvent<Price> heartbeat() {
    return ServerSentEvent.<Price>builder().comment("heartbeat").build();
  }

  ServerSentEvent<Price> of(Price price) {
    return ServerSentEvent.builder(price).build();
  }
}
