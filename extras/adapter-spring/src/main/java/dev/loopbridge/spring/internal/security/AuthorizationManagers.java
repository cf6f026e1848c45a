package dev.loopbridge.spring.internal.security;

import org.aopalliance.intercept.MethodInvocation;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.context.ApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.security.access.expression.method.DefaultMethodSecurityExpressionHandler;
import org.springframework.security.access.expression.method.MethodSecurityExpressionHandler;
import org.springframework.security.authorization.ReactiveAuthorizationManager;
import org.springframework.security.authorization.method.MethodInvocationResult;
import org.springframework.security.authorization.method.PostAuthorizeReactiveAuthorizationManager;
import org.springframework.security.authorization.method.PreAuthorizeReactiveAuthorizationManager;
import org.springframework.security.config.ObjectPostProcessor;
import org.springframework.security.core.annotation.AnnotationTemplateExpressionDefaults;

/**
 * Builds copies of the authorization managers of {@code @EnableReactiveMethodSecurity}, which are not
 * beans. They use the same expression handler, template defaults and post-processors.
 */
final class AuthorizationManagers {
  private final ApplicationContext application;

  AuthorizationManagers(ApplicationContext application) {
    this.application = application;
  }

  ReactiveAuthorizationManager<MethodInvocation> before() {
    var manager = new PreAuthorizeReactiveAuthorizationManager(expressionHandler());
    manager.setApplicationContext(application);
    templateDefaults().ifAvailable(manager::setTemplateDefaults);
    return postProcessors(MethodInvocation.class)
        .getIfUnique(ObjectPostProcessor::identity)
        .<ReactiveAuthorizationManager<MethodInvocation>>postProcess(manager);
  }

  ReactiveAuthorizationManager<MethodInvocationResult> after() {
    var manager = new PostAuthorizeReactiveAuthorizationManager(expressionHandler());
    manager.setApplicationContext(application);
    templateDefaults().ifAvailable(manager::setTemplateDefaults);
    return postProcessors(MethodInvocationResult.class)
        .getIfAvailable(ObjectPostProcessor::identity)
        .<ReactiveAuthorizationManager<MethodInvocationResult>>postProcess(manager);
  }

  private MethodSecurityExpressionHandler expressionHandler() {
    return application
        .getBeanProvider(MethodSecurityExpressionHandler.class)
        .getIfUnique(DefaultMethodSecurityExpressionHandler::new);
  }

  private ObjectProvider<AnnotationTemplateExpressionDefaults> templateDefaults() {
    return application.getBeanProvider(AnnotationTemplateExpressionDefaults.class);
  }

  private <T> ObjectProvider<ObjectPostProcessor<ReactiveAuthorizationManager<T>>> postProcessors(
      Class<T> subject) {
    var manager = ResolvableType.forClassWithGenerics(ReactiveAuthorizationManager.class, subject);
    return application.getBeanProvider(
        ResolvableType.forClassWithGenerics(ObjectPostProcessor.class, manager));
  }
}
