package io.bennu.parser;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.access.Password;
import io.bennu.api.admin.AccountRequest;
import io.bennu.api.error.SqlError;
import io.bennu.parser.Definition.Shown;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The productions for users and roles. */
final class AccountGrammar {
  private final Grammar grammar;
  private final DdlNames names;

  AccountGrammar(Grammar grammar, DdlNames names) {
    this.grammar = grammar;
    this.names = names;
  }

  /** Empty, with nothing read, if the statement is not about users, roles or grants. */
  Optional<Definition> parse() {
    if (grammar.accept("SHOW", "USERS")) {
      return Optional.of(new Definition.Show(Shown.USERS, null, ""));
    } else if (grammar.accept("SHOW", "ROLES")) {
      return Optional.of(new Definition.Show(Shown.ROLES, null, ""));
    } else if (grammar.accept("SHOW", "GRANTS")) {
      String holder = grammar.accept("FOR") ? principal(names) : "";
      return Optional.of(new Definition.Show(Shown.GRANTS, null, holder));
    }
    return Optional.ofNullable(change()).map(Definition.Administer::new);
  }

  private @Nullable AccountRequest change() {
    if (grammar.accept("CREATE", "USER")) {
      return createUser();
    } else if (grammar.accept("ALTER", "USER")) {
      return settings(principal(names));
    } else if (grammar.accept("CREATE", "ROLE")) {
      boolean ifNotExists = names.ifNotExists();
      return new AccountRequest.CreateRole(principal(names), ifNotExists);
    } else if (grammar.accept("DROP", "USER")) {
      return drop(true);
    } else if (grammar.accept("DROP", "ROLE")) {
      return drop(false);
    } else if (grammar.accept("GRANT")) {
      return new GrantGrammar(grammar, names, true).parse();
    }
    return grammar.accept("REVOKE") ? new GrantGrammar(grammar, names, false).parse() : null;
  }

  /** The name of a user or a role, which Phoenix writes as a string. */
  static String principal(DdlNames names) {
    return names.grammar().peek().startsWith("'")
        ? names.string()
        : names.grammar().name();
  }

  private AccountRequest drop(boolean user) {
    boolean ifExists = names.ifExists();
    return new AccountRequest.DropPrincipal(principal(names), user, ifExists);
  }

  private AccountRequest createUser() {
    boolean ifNotExists = names.ifNotExists();
    AccountRequest.AlterUser given = settings(principal(names));
    Password password = given.password();
    if (password == null) {
      throw grammar.expected("PASSWORD");
    }
    return new AccountRequest.CreateUser(
        given.name(),
        ifNotExists,
        password,
        requireNonNullElse(given.admin(), false),
        requireNonNullElse(given.tenant(), ""));
  }

  /** At least one, in any order, each once. */
  private AccountRequest.AlterUser settings(String user) {
    Password password = null;
    Boolean admin = null;
    String tenant = null;
    if (!grammar.accept("WITH")) {
      grammar.accept("SET");
    }
    do {
      if (password == null && (grammar.accept("PASSWORD") || grammar.accept("IDENTIFIED", "BY"))) {
        password = new Password(names.string());
      } else if (admin == null && (grammar.at("ADMIN") || grammar.at("NO", "ADMIN"))) {
        admin = !grammar.accept("NO");
        grammar.expect("ADMIN");
      } else if (tenant == null && grammar.accept("NO", "TENANT")) {
        tenant = "";
      } else if (tenant == null && grammar.accept("TENANT")) {
        tenant = tenant();
      } else {
        throw grammar.expected("PASSWORD, ADMIN, NO ADMIN, TENANT or NO TENANT");
      }
    } while (!grammar.atEnd());
    return new AccountRequest.AlterUser(user, password, admin, tenant);
  }

  private String tenant() {
    String tenant = names.string();
    if (tenant.isBlank()) {
      // Taking it for no tenant would show every tenant's rows.
      throw SqlError.BAD_ARGUMENT.with("TENANT is blank. Name a tenant, or write NO TENANT.");
    }
    return tenant;
  }
}
