/** A javac plugin that finds forgotten and misplaced awaits. */
module dev.loopbridge.lint {
  requires static transitive org.jspecify;
  requires java.compiler;
  requires jdk.compiler;

  provides com.sun.source.util.Plugin with
      dev.loopbridge.lint.LintPlugin;
}
