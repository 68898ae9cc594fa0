package io.bennu.planner.function;

import io.bennu.api.catalog.JavaFunction;
import io.bennu.api.error.SqlError;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Finds the method behind a Java function, among the application's classes. */
final class JavaMethods {
  /** The JDK's classes that cannot reach files, the network or the process. */
  private static final List<Class<?>> PURE = List.of(
      Math.class,
      StrictMath.class,
      String.class,
      Character.class,
      Boolean.class,
      Byte.class,
      Short.class,
      Integer.class,
      Long.class,
      Float.class,
      Double.class,
      BigInteger.class,
      BigDecimal.class,
      UUID.class);

  /** The methods of those classes that read system properties. */
  private static final Set<String> IMPURE = Set.of("getInteger", "getLong", "getBoolean");

  private JavaMethods() {}

  /** The public static method whose parameters suit the function's types best. */
  static Method find(JavaFunction function) {
    try {
      Method method = Arrays.stream(load(function.className()).getMethods())
          .filter(each -> each.getName().equals(function.methodName()))
          .filter(
              each -> Modifier.isStatic(each.getModifiers()) && each.getReturnType() != void.class)
          .filter(each -> distance(function, each) != JavaTypes.NO_FIT)
          .min(Comparator.<Method>comparingInt(each -> distance(function, each))
              .thenComparing(Method::toString))
          .orElseThrow(() -> SqlError.UNKNOWN_FUNCTION.with(
              "Class %s has no public static method %s that takes %s and returns a value."
                  .formatted(function.className(), function.methodName(), function.parameters())));
      checkAllowed(method);
      return method;
    } catch (ClassNotFoundException | LinkageError e) {
      throw SqlError.UNKNOWN_FUNCTION.with(
          "Class " + function.className()
              + " cannot be loaded. Put it on the application's classpath.",
          e);
    }
  }

  private static Class<?> load(String name) throws ClassNotFoundException {
    try {
      return Class.forName(name, false, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException e) {
      // The threads of some pools do not have the application's loader.
      return Class.forName(name, false, ClassLoader.getSystemClassLoader());
    }
  }

  private static int distance(JavaFunction function, Method method) {
    Class<?>[] parameters = method.getParameterTypes();
    int total = parameters.length == function.parameters().size() ? 0 : JavaTypes.NO_FIT;
    for (int i = 0; i < parameters.length && total != JavaTypes.NO_FIT; i++) {
      int each = JavaTypes.distance(function.parameters().get(i), parameters[i]);
      total = each == JavaTypes.NO_FIT ? each : total + each;
    }
    return total;
  }

  private static void checkAllowed(Method method) {
    Class<?> owner = method.getDeclaringClass();
    String module = String.valueOf(owner.getModule().getName());
    boolean ofJdk = module.startsWith("java.") || module.startsWith("jdk.");
    if (ofJdk && (!PURE.contains(owner) || IMPURE.contains(method.getName()))) {
      throw SqlError.UNSUPPORTED.with(
          "%s.%s is not allowed. Of the JDK, use Math, String, Character, UUID or a number class."
              .formatted(owner.getName(), method.getName()));
    }
    if (!Modifier.isPublic(owner.getModifiers()) || !method.canAccess(null)) {
      throw SqlError.UNKNOWN_FUNCTION.with("Class " + owner.getName() + " must be public.");
    }
  }
}
