package dev.loopbridge.lint;

import javax.tools.Diagnostic;

/**
 * A kind of finding: its severity, and a message that says what is wrong and what to write.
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
