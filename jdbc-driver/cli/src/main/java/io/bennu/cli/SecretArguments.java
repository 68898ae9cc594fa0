package io.bennu.cli;

import io.bennu.parser.Secrets;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Finds a password among the arguments, which every account on the machine can read. It runs before
 * they are parsed, since an error about one would repeat it.
 */
final class SecretArguments {
  /** As other databases' tools take one: in an option, a URL's property, or before a URL's host. */
  private static final Pattern PASSWORD =
      Pattern.compile("(?s)-p.*|(?i:--pass(word|wd)?(=.*)?|;?password=.*"
          + "|(jdbc:|\\w+://).*[;?&]\\s*(password|pwd)\\s*=.*"
          + "|(jdbc:(?!bennu:file:)[\\w:]*|\\w+:)//[^;/:]*:[^;]*@.*)");

  private SecretArguments() {}

  /** Why these arguments are refused, without a full stop. */
  static Optional<String> refusal(String[] arguments) {
    for (String argument : arguments) {
      if (PASSWORD.matcher(argument).matches()) {
        return Optional.of(
            "a password in the arguments shows on the process list. " + PasswordSource.WAYS);
      } else if (setsPassword(argument)) {
        return Optional.of("a statement with a password shows on the process list. Give it with -f"
            + " FILE, on standard input, or in the shell");
      }
    }
    return Optional.empty();
  }

  private static boolean setsPassword(String argument) {
    return argument.toUpperCase(Locale.ROOT).contains("USER")
        && Secrets.areIn(argument.replaceFirst("^-e=?", ""));
  }
}
