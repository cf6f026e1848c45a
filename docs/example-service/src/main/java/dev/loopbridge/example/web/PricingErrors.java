package dev.loopbridge.example.web;

import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.reactive.function.client.WebClientResponseException;

/** Passes the pricing API's refusals on to the client, for every form. */
@RestControllerAdvice
class PricingErrors {
  @ExceptionHandler
  ProblemDetail pricingFailed(WebClientResponseException failure) {
    return ProblemDetail.forStatusAndDetail(
        failure.getStatusCode(), "Pricing answered: " + failure.getResponseBodyAsString());
  }
}
