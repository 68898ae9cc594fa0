package io.bennu.cli;

import io.bennu.bundle.PrivateClasses;

/** Stands in for the command line's main class. */
public final class Main {
  private Main() {}

  public static void main(String[] args) throws ReflectiveOperationException {
    PrivateClasses.enter();
    PrivateClasses.behind(Main.class).getMethod("main", String[].class).invoke(null, (Object) args);
  }
}
