package dev.loopbridge.lint;

import com.sun.source.tree.CaseTree;
import com.sun.source.tree.CatchTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.ThrowTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.UnionTypeTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.Name;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;
import javax.tools.JavaFileObject;
import org.jspecify.annotations.Nullable;

/** Resolves trees to elements and types. In code that does not compile, any answer may be null. */
final class Program {
  final Trees trees;
  final InheritedAnnotations annotations = new InheritedAnnotations(this);
  final Spring spring = new Spring(annotations);
  final EntryPoints entryPoints = new EntryPoints(this);
  private final Types types;
  private final Elements elements;
  private final SourceFiles sources;
  private final Map<Element, Method> methods = new HashMap<>();
  private final Map<TypeElement, Method> functionMethods = new HashMap<>();
  private final Map<Element, Set<TypeElement>> supertypes = new HashMap<>();
  private final Map<Element, List<ExecutableElement>> overridden = new HashMap<>();
  private final Map<TypeElement, Map<Name, List<ExecutableElement>>> methodsByName =
      new HashMap<>();

  Program(JavacTask task, SourceFiles sources) {
    this.trees = Trees.instance(task);
    this.types = task.getTypes();
    this.elements = task.getElements();
    this.sources = sources;
  }

  @Nullable
  Element element(@Nullable TreePath path) {
    return path == null ? null : trees.getElement(path);
  }

  @Nullable
  TypeMirror type(@Nullable TreePath path) {
    return path == null ? null : trees.getTypeMirror(path);
  }

  /** Returns the method that {@code path} declares, calls or refers to. */
  @Nullable
  Method method(@Nullable TreePath path) {
    return element(path) instanceof ExecutableElement element ? method(element) : null;
  }

  Method method(ExecutableElement element) {
    Method method = methods.get(element);
    if (method == null) {
      method = describe(element);
      methods.put(element, method);
    }
    return method;
  }

  private Method describe(ExecutableElement element) {
    String owner = Names.of(element.getEnclosingElement());
    String name = element.getSimpleName().toString();
    JavaFileObject file = sources.declaring(element);
    Behaviour behaviour;
    if (Library.suspends(owner, name, element.getParameters().size())) {
      behaviour = owner.equals(Library.ITERATOR)
          ? Behaviour.iteratorRead()
          : Behaviour.suspending(!Library.isUncancellable(owner, name));
    } else if (Library.isAnnotatedSuspending(element)) {
      behaviour = Behaviour.suspending(true);
    } else {
      behaviour = file == null ? null : Behaviour.unknown();
    }
    return new Method(element, owner, name, Names.of(element.getReturnType()), file, behaviour);
  }

  boolean isBeingCompiled(Element element) {
    return sources.declaring(element) != null;
  }

  /** Returns the type that a {@code throw} throws, or the types that a call declares. */
  List<? extends TypeMirror> thrownBy(TreePath source) {
    if (source.getLeaf() instanceof ThrowTree exit) {
      TypeMirror thrown = type(new TreePath(source, exit.getExpression()));
      return thrown == null ? List.of() : List.of(thrown);
    }
    Method method = method(source);
    return method == null ? List.of() : method.element().getThrownTypes();
  }

  /** Returns the names of the types in the {@code catch} at {@code clause}. */
  Set<String> caughtBy(TreePath clause) {
    Tree declared = ((CatchTree) clause.getLeaf()).getParameter().getType();
    Set<String> names = new HashSet<>();
    for (Tree type :
        declared instanceof UnionTypeTree union ? union.getTypeAlternatives() : List.of(declared)) {
      names.add(Names.of(type(new TreePath(clause, type))));
    }
    return names;
  }

  /** Returns whether {@code type} is, or extends, a class with one of {@code names}. */
  boolean isA(@Nullable TypeMirror type, Set<String> names) {
    if (Names.classOf(type) instanceof TypeElement declared) {
      for (TypeElement supertype : withSupertypes(declared)) {
        if (names.contains(Names.of(supertype))) {
          return true;
        }
      }
    }
    return false;
  }

  List<? extends TypeMirror> directSupertypes(DeclaredType type) {
    return types.directSupertypes(type);
  }

  /** Returns {@code type}, and then all its supertypes. */
  Set<TypeElement> withSupertypes(TypeElement type) {
    Set<TypeElement> all = supertypes.get(type);
    if (all == null) {
      all = new LinkedHashSet<>(List.of(type));
      supertypes.put(type, all);
      for (TypeMirror direct : types.directSupertypes(type.asType())) {
        if (Names.classOf(direct) instanceof TypeElement supertype) {
          all.addAll(withSupertypes(supertype));
        }
      }
    }
    return all;
  }

  /** Returns {@code method}, and then the methods that it overrides outside the JDK. */
  List<ExecutableElement> withOverridden(Method method) {
    return overridden.computeIfAbsent(method.element(), element -> {
      List<ExecutableElement> all = new ArrayList<>(List.of(method.element()));
      for (TypeElement type : withSupertypes(method.ownerType())) {
        for (ExecutableElement other : methodsNamed(element.getSimpleName(), type)) {
          if (elements.overrides(method.element(), other, method.ownerType())) {
            all.add(other);
          }
        }
      }
      return all;
    });
  }

  private List<ExecutableElement> methodsNamed(Name name, TypeElement type) {
    return methodsByName
        .computeIfAbsent(
            type,
            key -> Names.of(type).startsWith("java.")
                ? Map.of()
                : ElementFilter.methodsIn(type.getEnclosedElements()).stream()
                    .collect(Collectors.groupingBy(ExecutableElement::getSimpleName)))
        .getOrDefault(name, List.of());
  }

  /**
   * Returns the method that {@code function} is passed to. Returns null if that method takes any
   * object, as {@code List.add} and {@code Mono.just} do, since it then only stores the function.
   */
  @Nullable
  Method methodThatRuns(TreePath function) {
    TreePath call = Syntax.callTaking(function);
    Method passedTo = method(call);
    if (call == null || passedTo == null || passedTo.element().getParameters().isEmpty()) {
      return null;
    }
    List<? extends VariableElement> parameters = passedTo.element().getParameters();
    int index = Syntax.argumentIndex(function);
    TypeMirror type = parameters.get(Math.min(index, parameters.size() - 1)).asType();
    TypeMirror item = type instanceof ArrayType array ? array.getComponentType() : type;
    return item instanceof TypeVariable ? null : passedTo;
  }

  /** Returns the type as which {@code call} takes {@code argument}, with type arguments filled in. */
  @Nullable
  TypeMirror parameterType(TreePath call, TreePath argument) {
    Tree select = ((MethodInvocationTree) call.getLeaf()).getMethodSelect();
    int index = Syntax.argumentIndex(argument);
    return type(new TreePath(call, select)) instanceof ExecutableType signature
            && index < signature.getParameterTypes().size()
        ? signature.getParameterTypes().get(index)
        : null;
  }

  /** Returns the uses of the variable at {@code declaration}, and none if it is a field. */
  List<TreePath> usesOfLocal(TreePath declaration) {
    List<TreePath> uses = new ArrayList<>();
    Element variable = element(declaration);
    if (variable == null || variable.getKind().isField()) {
      return uses;
    }
    // A variable of one case is also in scope in the cases after it.
    TreePath parent = declaration.getParentPath();
    TreePath scope = parent.getLeaf() instanceof CaseTree ? parent.getParentPath() : parent;
    new TreePathScanner<@Nullable Void, @Nullable Void>() {
      @Override
      public @Nullable Void visitIdentifier(IdentifierTree name, @Nullable Void unused) {
        TreePath use = getCurrentPath();
        if (variable.equals(element(use)) && !Syntax.isInside(use, declaration.getLeaf())) {
          uses.add(use);
        }
        return null;
      }
    }.scan(scope, null);
    return uses;
  }

  /** Returns the method that the lambda or method reference at {@code function} implements. */
  @Nullable
  Method implementedBy(TreePath function) {
    return Names.classOf(type(function)) instanceof TypeElement target
        ? functionMethods.computeIfAbsent(target, this::abstractMethodOf)
        : null;
  }

  private @Nullable Method abstractMethodOf(TypeElement target) {
    for (TypeElement type : withSupertypes(target)) {
      for (ExecutableElement method : ElementFilter.methodsIn(type.getEnclosedElements())) {
        if (method.getModifiers().contains(Modifier.ABSTRACT)) {
          return method(method);
        }
      }
    }
    return null;
  }
}
