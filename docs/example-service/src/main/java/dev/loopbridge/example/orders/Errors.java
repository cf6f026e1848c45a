package dev.loopbridge.example.orders;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** The service's own refusals. */
final class Errors {
  private Errors() {}

  static ResponseStatusException notFound(String what) {
    return new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no " + what);
  }

  static ResponseStatusException tooLarge() {
    return new ResponseStatusException(
        HttpStatus.CONTENT_TOO_LARGE,
        "An attachment holds at most " + OrderService.MAX_ATTACHMENT_BYTES + " bytes");
  }
}
