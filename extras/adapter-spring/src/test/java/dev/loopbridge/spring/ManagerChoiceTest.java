package dev.loopbridge.spring;

import static dev.loopbridge.reactor.ReactorBridge.await;
import static dev.loopbridge.reactor.ReactorBridge.mono;
import static dev.loopbridge.spring.TransactionFixture.run;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.loopbridge.spring.SeveralManagersTest.BlockingManager;
import java.lang.reflect.Proxy;
import javax.sql.DataSource;
import org.aopalliance.intercept.MethodInvocation;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttributeSource;
import org.springframework.transaction.interceptor.TransactionInterceptor;
import reactor.core.publisher.Mono;

/** A plain method gets the manager and the definition that a Mono method would, or is refused. */
@SuppressWarnings("serial")
class ManagerChoiceTest {
  /** Records its name, and the labels of each transaction, as MongoDB's manager reads them. */
  record Manager(String name, Trace trace) implements ReactiveTransactionManager {
    @Override
    public Mono<ReactiveTransaction> getReactiveTransaction(TransactionDefinition definition) {
      trace.add(name + (definition instanceof TransactionAttribute a ? a.getLabels() : ""));
      return Mono.just(new ReactiveTransaction() {});
    }

    @Override
    public Mono<Void> commit(ReactiveTransaction transaction) {
      return Mono.empty();
    }

    @Override
    public Mono<Void> rollback(ReactiveTransaction transaction) {
      return Mono.empty();
    }
  }

  @EnableTransactionManagement
  @Import({Transactions.class, Named.class, Qualified.class, QualifiedAsSomethingElse.class})
  static class Application {
    @Bean
    @Primary
    Manager main(Trace trace) {
      return new Manager("main", trace);
    }

    @Bean
    Manager audit(Trace trace) {
      return new Manager("audit", trace);
    }
  }

  static class Named {
    @Transactional(transactionManager = "audit", label = "mongo:writeConcern=majority")
    void plain() {}

    @Transactional(transactionManager = "audit", label = "mongo:writeConcern=majority")
    Mono<Void> reactive() {
      return Mono.empty();
    }
  }

  @Qualifier("audit")
  static class Qualified {
    @Transactional
    void plain() {}
  }

  @Qualifier("fast")
  static class QualifiedAsSomethingElse {
    @Transactional
    void plain() {}
  }

  static class WithDataSource {
    @Bean
    DataSource dataSource() {
      return (DataSource) Proxy.newProxyInstance(
          getClass().getClassLoader(),
          new Class<?>[] {DataSource.class},
          (proxy, method, arguments) -> method.invoke(this, arguments));
    }
  }

  static class NamingInterceptor {
    @Bean
    @Primary
    TransactionInterceptor own(TransactionAttributeSource attributes) {
      var interceptor = new TransactionInterceptor((TransactionManager) null, attributes);
      interceptor.setTransactionManagerBeanName("audit");
      return interceptor;
    }
  }

  static class ChoosingInterceptor {
    @Bean
    @Primary
    TransactionInterceptor own(TransactionAttributeSource attributes) {
      return new TransactionInterceptor((TransactionManager) null, attributes) {
        @Override
        protected TransactionManager determineTransactionManager(
            TransactionAttribute attribute, Class<?> type) {
          return getBeanFactory().getBean("audit", TransactionManager.class);
        }
      };
    }
  }

  static class AdvisingInterceptor {
    @Bean
    @Primary
    TransactionInterceptor own(TransactionAttributeSource attributes, Trace trace) {
      return new TransactionInterceptor((TransactionManager) null, attributes) {
        @Override
        public Object invoke(MethodInvocation call) throws Throwable {
          trace.add("own advice");
          return super.invoke(call);
        }
      };
    }
  }

  private ConfigurableApplicationContext beans;
  private Transactions tx;
  private Trace trace;

  @AfterEach
  void stop() {
    beans.close();
  }

  @Test
  void managerIsGivenTheLabels() throws Exception {
    start(Application.class);
    Named named = beans.getBean(Named.class);

    run(named::plain);
    named.reactive().block();

    assertThat(trace.all()).hasSize(2).containsOnly("audit[mongo:writeConcern=majority]");
  }

  @ParameterizedTest
  @ValueSource(classes = {NamingInterceptor.class, ChoosingInterceptor.class})
  void applicationsOwnInterceptorChoosesTheManager(Class<?> interceptor) throws Exception {
    start(Application.class, interceptor, WithDataSource.class);

    run(() -> tx.required(() -> {}));
    tx.reactive(Mono.empty()).block();

    assertThat(trace.all()).containsExactly("audit[]", "audit[]");
  }

  @Test
  void interceptorWhoseOwnCodeWouldBeBypassedIsRefused() {
    start(Application.class, AdvisingInterceptor.class);

    assertThatIllegalStateException()
        .isThrownBy(() -> run(() -> tx.required(() -> trace.add("ran"))))
        .withMessageContainingAll("Transactions.required()", "AdvisingInterceptor", "aspect");
    tx.reactive(Mono.empty()).block();

    assertThat(trace.all()).containsExactly("own advice", "main[]");
  }

  @ParameterizedTest
  @ValueSource(classes = {WithDataSource.class, BlockingManager.class})
  void methodThatNamesNoManagerIsRefusedBesideJdbc(Class<?> jdbc) throws Exception {
    start(Application.class, jdbc);

    assertThatIllegalStateException()
        .isThrownBy(() -> run(() -> tx.required(() -> trace.add("ran"))))
        .withMessageContainingAll("Transactions.required()", "TransactionManagementConfigurer");
    assertThatIllegalStateException()
        .isThrownBy(() -> run(beans.getBean(QualifiedAsSomethingElse.class)::plain))
        .withMessageContaining("names no transaction manager");
    assertThat(trace.all()).isEmpty();

    run(() -> {
      beans.getBean(Named.class).plain();
      beans.getBean(Qualified.class).plain();
      await(tx.reactive(mono(() -> {})));
    });
    assertThat(trace.all())
        .containsExactly("audit[mongo:writeConcern=majority]", "audit[]", "main[]");
  }

  private void start(Class<?>... classes) {
    beans = Beans.start(classes);
    tx = beans.getBean(Transactions.class);
    trace = beans.getBean(Trace.class);
  }
}
