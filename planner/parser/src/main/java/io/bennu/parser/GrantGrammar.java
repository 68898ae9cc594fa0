package io.bennu.parser;

import io.bennu.api.access.Privilege;
import io.bennu.api.access.Securable.Kind;
import io.bennu.api.admin.AccountRequest;
import io.bennu.api.admin.AccountRequest.Named;
import io.bennu.api.catalog.TableName;
import io.bennu.api.error.SqlError;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What follows GRANT or REVOKE, in the standard's form and in Phoenix's. */
final class GrantGrammar {
  private static final List<String> HALVES_OF_UPSERT = List.of("INSERT", "UPDATE");

  private final Grammar grammar;
  private final DdlNames names;
  private final boolean grant;

  GrantGrammar(Grammar grammar, DdlNames names, boolean grant) {
    this.grammar = grammar;
    this.names = names;
    this.grant = grant;
  }

  AccountRequest parse() {
    grammar.refuse("GRANT OPTION", "GRANT", "OPTION");
    if (grammar.peek().startsWith("'")) {
      String letters = names.string();
      List<Named> on = targets();
      return setPrivileges(ofLetters(letters, on.get(0).kind()), on);
    } else if (grammar.accept("ALL", "PRIVILEGES")
        || grammar.accept("ALL")
        || (!grant && (grammar.at("ON") || grammar.at("FROM")))) {
      return setPrivileges(null, targets());
    } else if (atRoles()) {
      if (!names.ahead(2).equals(",") && !names.ahead(2).equals(preposition())) {
        grammar.accept("ROLE");
      }
      List<String> roles = grammar.commaList(grammar::name);
      return new AccountRequest.SetRoles(grant, roles, grantees());
    }
    List<Privilege> privileges = ofWords(grammar.commaList(this::word));
    return setPrivileges(privileges, targets());
  }

  private AccountRequest setPrivileges(@Nullable List<Privilege> privileges, List<Named> on) {
    return new AccountRequest.SetPrivileges(grant, privileges, on, grantees());
  }

  private String preposition() {
    return grant ? "TO" : "FROM";
  }

  /** Whether names, and no ON, come before the grantees. */
  private boolean atRoles() {
    int distance = 1;
    while (!Set.of("ON", "TO", "FROM", "").contains(names.ahead(distance))) {
      distance++;
    }
    return grammar.atName() && !names.ahead(distance).equals("ON");
  }

  private String word() {
    if (!SoftKeywords.isWord(grammar.getToken(1))) {
      throw grammar.expected("a privilege or a role");
    }
    String word = grammar.optionValue();
    if (grammar.at("(")) {
      throw SqlError.UNSUPPORTED.with(
          "A privilege cannot name columns. Grant it ON FAMILY, or on a view of those columns.");
    }
    return word;
  }

  private static List<Privilege> ofWords(List<String> words) {
    Set<Privilege> privileges = EnumSet.noneOf(Privilege.class);
    for (String word : words) {
      if (!HALVES_OF_UPSERT.contains(word)) {
        privileges.add(ofWord(word));
      } else if (words.containsAll(HALVES_OF_UPSERT) || words.contains("UPSERT")) {
        privileges.add(Privilege.UPSERT);
      } else {
        throw SqlError.UNSUPPORTED.with(
            word + " is no privilege by itself, since a write may add a row or change one."
                + " Write UPSERT, or both INSERT and UPDATE.");
      }
    }
    return List.copyOf(privileges);
  }

  private static Privilege ofWord(String word) {
    for (Privilege privilege : Privilege.values()) {
      if (privilege.name().equals(word)) {
        return privilege;
      }
    }
    throw SqlError.UNSUPPORTED.with(
        "%s is not a privilege. Write ALL, or some of %s. ALTER covers indexes, TRUNCATE and DROP."
            .formatted(word, List.of(Privilege.values())));
  }

  /** HBase's permissions, as far as they mean anything on this kind of object. */
  private static List<Privilege> ofLetters(String letters, Kind kind) {
    if (!letters.matches("(?i)[RWXCA]+")) {
      throw SqlError.BAD_ARGUMENT.with(
          "A string of permissions has only the letters R, W, X, C and A. Write a role without quotes.");
    }
    Set<Privilege> privileges = EnumSet.noneOf(Privilege.class);
    for (char letter : letters.toUpperCase(Locale.ROOT).toCharArray()) {
      privileges.addAll(
          switch (letter) {
            case 'R' -> List.of(Privilege.SELECT);
            case 'W' -> List.of(Privilege.UPSERT, Privilege.DELETE);
            case 'C' -> List.of(Privilege.CREATE, Privilege.ALTER);
            case 'A' -> List.of(Privilege.ALTER);
            default -> List.of(); // X runs coprocessors.
          });
    }
    privileges.retainAll(kind.privileges());
    return List.copyOf(privileges);
  }

  private List<Named> targets() {
    if (!grammar.accept("ON")) {
      throw grammar.expected("ON, as no privilege spans the database. Name a schema or a table");
    } else if (grammar.at("ALL")) {
      throw SqlError.UNSUPPORTED.with(
          "ON ALL is not supported. A grant ON SCHEMA covers all that is in it, now and later.");
    } else if (grammar.accept("DEFAULT", "SCHEMA") || grammar.accept("SCHEMA", "DEFAULT")) {
      return List.of(Named.schema(""));
    }
    Kind kind = kind();
    return grammar.commaList(() -> switch (kind) {
      case SCHEMA -> Named.schema(grammar.name());
      case FAMILY -> family();
      case TABLE, VIEW, SEQUENCE -> new Named(kind, names.table(), "");
    });
  }

  /** The word may be a table's name instead. */
  private Kind kind() {
    if (!Set.of(".", ",", preposition()).contains(names.ahead(2))) {
      for (Kind kind : Kind.values()) {
        if (grammar.accept(kind.name())) {
          return kind;
        }
      }
    }
    return Kind.TABLE;
  }

  private Named family() {
    List<String> parts = new ArrayList<>(grammar.qualifiedName(3).names);
    if (parts.size() == 1) {
      throw grammar.expected("a dot and the family, as in t.f, or t.\"0\" for the default family");
    } else if (parts.size() == 2) {
      parts.add(0, names.defaultSchema());
    }
    return new Named(Kind.FAMILY, new TableName(parts.get(0), parts.get(1)), parts.get(2));
  }

  private List<String> grantees() {
    grammar.expect(preposition());
    List<String> grantees = grammar.commaList(() -> {
      grammar.accept("GROUP");
      return AccountGrammar.principal(names);
    });
    if (grammar.at("WITH")) {
      throw SqlError.UNSUPPORTED.with(
          "WITH GRANT OPTION and WITH ADMIN OPTION are not supported. Only admins grant and revoke.");
    } else if (!grant) {
      names.cascade(); // No grant rests on another.
    }
    return grantees;
  }
}
