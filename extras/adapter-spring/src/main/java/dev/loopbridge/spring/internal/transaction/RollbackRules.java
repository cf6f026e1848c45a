package dev.loopbridge.spring.internal.transaction;

import dev.loopbridge.CancelledError;
import org.springframework.transaction.interceptor.NoRollbackRuleAttribute;
import org.springframework.transaction.interceptor.RuleBasedTransactionAttribute;
import org.springframework.transaction.interceptor.TransactionAttribute;

/** Which failures of a plain method roll back: all but those that its attribute spares on purpose. */
final class RollbackRules {
  private RollbackRules() {}

  static boolean rollsBackOn(TransactionAttribute attribute, Throwable failure) {
    if (failure instanceof CancelledError || attribute.rollbackOn(failure)) {
      return true;
    }
    // Spring spares every checked exception by default, and the TimeoutException of a wait is one.
    boolean isChecked = !(failure instanceof RuntimeException || failure instanceof Error);
    return isChecked && !isNamedInNoRollbackFor(attribute, failure);
  }

  private static boolean isNamedInNoRollbackFor(TransactionAttribute attribute, Throwable failure) {
    return attribute instanceof RuleBasedTransactionAttribute rules
        && rules.getRollbackRules().stream()
            .anyMatch(
                rule -> rule instanceof NoRollbackRuleAttribute && rule.getDepth(failure) >= 0);
  }
}
