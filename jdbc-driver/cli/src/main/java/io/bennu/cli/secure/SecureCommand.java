package io.bennu.cli.secure;

import static java.util.Objects.requireNonNullElse;

import io.bennu.api.catalog.RowExpression;
import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import io.bennu.cli.Connections;
import io.bennu.cli.Help;
import io.bennu.cli.PasswordSource;
import io.bennu.cli.StoreOptions;
import io.bennu.cli.Streams;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Adds what is missing of an admin and TLS, and changes nothing else unless it is told to. */
@Command(
    name = "secure",
    sortOptions = false,
    description = {
      "Gives a database an admin and TLS, which a server needs to listen on a network.",
      "Stop the server first. What the database already has is kept."
    })
public final class SecureCommand implements Callable<Integer> {
  private static final String USUAL_ADMIN = "admin";

  private static final String KEPT_USERS = "Kept the database's users.";

  private final Streams streams;

  @Mixin
  StoreOptions store = new StoreOptions();

  @Option(
      names = "--user",
      paramLabel = "NAME",
      description = "The admin to make. A database without users gets '" + USUAL_ADMIN + "'.")
  @Nullable
  String user;

  @Mixin
  PasswordSource password;

  @Option(
      names = "--host",
      paramLabel = "NAME",
      split = ",",
      converter = HostNames.class,
      description = "A name or address that clients connect to. By default, this machine's.")
  List<String> hosts = new ArrayList<>();

  @Option(
      names = "--certificate",
      paramLabel = "FILE",
      description = "Your own certificate and its chain, in PEM, in place of a new one.")
  @Nullable
  Path certificate;

  @Option(
      names = "--key",
      paramLabel = "FILE",
      description = "Its key, in PEM, unless that is in the same file.")
  @Nullable
  Path key;

  @Option(names = "--replace", description = "Replace the database's certificate and key.")
  boolean replace;

  @Mixin
  Help help = new Help();

  public SecureCommand(Streams streams) {
    this.streams = streams;
    password = new PasswordSource(streams);
  }

  @Override
  public Integer call() throws IOException, SQLException {
    if (certificate == null ? key != null : !hosts.isEmpty()) {
      throw store.misuse(
          certificate == null
              ? "--key needs --certificate"
              : "--host is for a new certificate, and your own has its hosts");
    }
    String url = store.url();
    TlsFolder folder = store.tls();
    if (folder == null) {
      throw store.misuse("A cluster's server needs --tls DIR, for its certificate and key");
    }
    boolean keeps = folder.exists() && !replace;
    Identity identity = keeps ? kept(folder) : wanted(folder);
    // While it is open, no server runs that would go on without TLS.
    try (Connection owner = open(url)) {
      say(owner == null ? KEPT_USERS : addAdmin(owner));
      if (!keeps) {
        folder.write(identity);
      }
    }
    say("%s %s, for %s, until %s. Give clients a copy."
        .formatted(
            keeps ? "Kept" : "Wrote",
            folder.certificate(),
            identity.hosts().isEmpty() ? identity : String.join(", ", identity.hosts()),
            LocalDate.ofInstant(identity.certificate().getNotAfter().toInstant(), ZoneOffset.UTC)));
    say("Next: bennu server " + store.spelled()
        + (store.folder() == null ? " --user " + requireNonNullElse(user, USUAL_ADMIN) : "")
        + " --listen 0.0.0.0");
    return ExitCode.OK;
  }

  /** Null if it is a cluster that has users, and none was named. */
  private @Nullable Connection open(String url) throws IOException, SQLException {
    try {
      return Connections.open(url);
    } catch (SQLException e) {
      if (store.folder() != null || !SqlError.LOGIN_FAILED.sqlState().equals(e.getSQLState())) {
        throw e;
      }
      return user == null ? null : Connections.open(url, password.logIn(user));
    }
  }

  private Identity kept(TlsFolder folder) throws IOException {
    Identity present = folder.usable();
    if (!present.hosts().containsAll(hosts)
        || (certificate != null && !given(certificate).chain().equals(present.chain()))) {
      throw SqlError.BAD_ARGUMENT.with(folder.certificate() + " is not the one that you ask for."
          + " Add --replace, and give the new one to the clients that have a copy of this.");
    }
    return present;
  }

  private Identity wanted(TlsFolder folder) throws IOException {
    if (certificate != null) {
      return given(certificate);
    }
    List<String> names = hosts.isEmpty() ? earlierHosts(folder) : hosts;
    return SelfSigned.forHosts(
        HostNames.withLoopback(names.isEmpty() ? HostNames.ofThisMachine() : names), Instant.now());
  }

  private Identity given(Path file) {
    Identity identity = IdentityFiles.read(file, requireNonNullElse(key, file));
    IdentityFiles.checkDates(identity, file);
    return identity;
  }

  private static List<String> earlierHosts(TlsFolder folder) {
    try {
      return folder.read().hosts();
    } catch (BennuException missingOrDamaged) {
      return List.of();
    }
  }

  /** Returns what it did. */
  private String addAdmin(Connection owner) throws IOException, SQLException {
    try (Statement statement = owner.createStatement();
        ResultSet users = statement.executeQuery("SHOW USERS")) {
      while (users.next()) {
        if (user == null) {
          return KEPT_USERS;
        } else if (user.equalsIgnoreCase(users.getString("USER_NAME"))) {
          return "Kept the user " + user + ", with the same password and rights.";
        }
      }
    }
    String name = requireNonNullElse(user, USUAL_ADMIN);
    try (PreparedStatement create =
        owner.prepareStatement("CREATE USER " + RowExpression.quoted(name) + " PASSWORD ? ADMIN")) {
      create.setString(1, password.newOne(name));
      create.execute();
    }
    return "Made the user " + name + ", who may do everything.";
  }

  private void say(String line) throws IOException {
    streams.out().write(line + "\n");
    streams.out().flush();
  }
}
