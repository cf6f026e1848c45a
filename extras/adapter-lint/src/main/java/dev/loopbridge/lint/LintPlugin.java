package dev.loopbridge.lint;

import com.sun.source.util.JavacTask;
import com.sun.source.util.Plugin;

/** Starts the check in every compilation that has this jar on its processor path or class path. */
public final class LintPlugin implements Plugin {
  /** Creates the plugin. Only javac calls this. */
  public LintPlugin() {}

  @Override
  public String getName() {
    return "loopbridge";
  }

  @Override
  public boolean autoStart() {
    return true;
  }

  @Override
  public void init(JavacTask task, String... arguments) {
    task.addTaskListener(new Compilation(task, Rule::all));
  }
}
