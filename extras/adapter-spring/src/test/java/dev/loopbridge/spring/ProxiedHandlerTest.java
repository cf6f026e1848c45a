package dev.loopbridge.spring;

import static dev.loopbridge.spring.HandlerTest.later;
import static org.assertj.core.api.Assertions.assertThat;

import jakarta.validation.ConstraintViolationException;
import jakarta.validation.constraints.Min;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Scope;
import org.springframework.http.HttpStatus;
import org.springframework.validation.annotation.Validated;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.service.annotation.GetExchange;

/** Controllers that are not plain singletons. */
class ProxiedHandlerTest extends WebFixture {
  @RestController
  @Suspending
  public interface Api {
    @GetExchange("/api/{name}")
    String greet(@PathVariable String name) throws Exception;
  }

  @Import({Checked.class, Fresh.class})
  static class Controllers {
    @Bean
    Api api() {
      Api target = name -> later("hello " + name);
      return (Api) new ProxyFactory(target).getProxy();
    }
  }

  @RestController
  @Suspending
  @Validated
  static class Checked {
    @GetMapping("/checked")
    int checked(@RequestParam @Min(1) int count) throws Exception {
      return later(count);
    }

    @ExceptionHandler(ConstraintViolationException.class)
    @ResponseStatus(HttpStatus.BAD_REQUEST)
    String invalid() {
      return "invalid";
    }
  }

  @RestController
  @Suspending
  @Scope("prototype")
  static class Fresh {
    private int calls;

    @GetMapping("/fresh")
    int count() throws Exception {
      return later(++calls);
    }
  }

  @Test
  void interfaceProxyServesTheHandlersOfItsInterface() {
    assertThat(client.get("/api/bob")).isEqualTo("200 hello bob");
  }

  @Test
  void validatingProxyChecksTheRealCall() {
    assertThat(client.get("/checked?count=2")).isEqualTo("200 2");
    assertThat(client.get("/checked?count=0")).isEqualTo("400 invalid");
  }

  @Test
  void prototypeControllerIsNewForEachRequest() {
    assertThat(List.of(client.get("/fresh"), client.get("/fresh"))).containsOnly("200 1");
  }
}
