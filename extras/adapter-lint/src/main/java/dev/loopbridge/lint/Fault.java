package dev.loopbridge.lint;

import javax.tools.Diagnostic;

/**
 * A message that gives a fact and its fix.
 *
 * @param template a format string, which a rule fills with names from the code
 */
record Fault(Diagnostic.Kind kind, String template) {
  static Fault certain(String template) {
    return new Fault(Diagnostic.Kind.ERROR, template);
  }

  static Fault likely(String template) {
    return new Fault(Diagnostic.Kind.WARNING, template);
  }
}
