package dev.loopbridge.lint;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import com.sun.source.util.TreePath;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import javax.lang.model.element.ModuleElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.Elements;
import org.jspecify.annotations.Nullable;

/** Checks each top-level class, after javac has analysed it and before javac rewrites its trees. */
final class Compilation implements TaskListener {
  private final JavacTask task;
  private final Function<Program, List<Rule>> rules;
  private final SourceFiles sources = new SourceFiles();
  private final Set<TypeElement> seen = new HashSet<>();

  // Null until a class can see Loopbridge: a build without the library has nothing to check.
  private @Nullable Checker checker;

  Compilation(JavacTask task, Function<Program, List<Rule>> rules) {
    this.task = task;
    this.rules = rules;
  }

  @Override
  public void finished(TaskEvent event) {
    if (event.getKind() == TaskEvent.Kind.ENTER) {
      sources.add(event.getCompilationUnit());
    } else if (event.getKind() == TaskEvent.Kind.ANALYZE) {
      if (checker == null && canSeeLibrary(event.getTypeElement())) {
        Program program = new Program(task, sources);
        checker = new Checker(program, rules.apply(program), new Findings(program));
      }
      // After an error, javac can announce a class twice.
      if (seen.add(event.getTypeElement()) && checker != null) {
        checker.check(event.getCompilationUnit(), event.getTypeElement());
      }
    }
  }

  private boolean canSeeLibrary(TypeElement type) {
    Elements elements = task.getElements();
    ModuleElement module = elements.getModuleOf(type); // Null before Java 9.
    return module != null && elements.getTypeElement(module, Library.ASYNC) != null;
  }

  private record Checker(Program program, List<Rule> rules, Findings findings) {
    void check(CompilationUnitTree file, TypeElement type) {
      TreePath root = new TreePath(file);
      for (Tree declaration : file.getTypeDecls()) {
        TreePath path = new TreePath(root, declaration);
        if (type.equals(program.element(path))) {
          check(path);
        }
      }
    }

    private void check(TreePath type) {
      try {
        Outline outline = OutlineScanner.outline(program, type);
        for (Rule rule : rules) {
          rule.check(outline, findings);
        }
      } catch (RuntimeException | AssertionError | LinkageError | StackOverflowError failure) {
        findings.noteCheckFailed(type, failure);
      }
      findings.print();
    }
  }
}
