package dev.loopbridge.spring;

import static org.springframework.boot.test.context.SpringBootTest.WebEnvironment.RANDOM_PORT;

import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.security.config.annotation.method.configuration.EnableReactiveMethodSecurity;
import org.springframework.web.server.WebFilter;

/** One running application, with a server and a connection pool, for the tests that can share it. */
@SpringBootTest(classes = WebFixture.Application.class, webEnvironment = RANDOM_PORT)
abstract class WebFixture {
  @Configuration(proxyBeanMethods = false)
  @EnableAutoConfiguration
  @EnableReactiveMethodSecurity
  @Import({
    Trace.class,
    Notes.class,
    Transactions.class,
    HandlerTest.Handlers.class,
    HandlerTest.OneSuspendingMethod.class,
    HandlerTest.Pages.class,
    HandlerTest.Advisers.class,
    HttpInterfaceTest.Clients.class,
    OpenApiTest.Twins.class,
    ProxiedHandlerTest.Controllers.class,
    Resilience4jTest.Vendor.class,
    Resilience4jTest.GuardedClass.class,
    StreamingTest.Streams.class,
    TransactionCancelTest.Writer.class,
    TransactionEventTest.Listeners.class,
    TransactionTest.Audited.class,
    TransactionTest.Auditor.class,
    UncheckedResultTest.Accounts.class
  })
  static class Application {
    @Bean
    WebFilter userFromHeader() {
      return (exchange, chain) -> {
        String user = exchange.getRequest().getHeaders().getFirst("User");
        return user == null
            ? chain.filter(exchange)
            : chain.filter(exchange).contextWrite(MethodSecurityTest.user(user));
      };
    }
  }

  @Autowired
  Trace trace;

  Client client;

  @BeforeEach
  void connect(@Autowired ApplicationContext application) {
    client = Client.of(application);
    trace.clear();
  }
}
