package io.bennu.jdbc;

import io.bennu.api.ReadView;
import io.bennu.api.TlsChoice;
import io.bennu.api.access.Login;
import io.bennu.api.error.SqlError;
import io.bennu.jdbc.session.Backend;
import io.bennu.jdbc.session.SessionOptions;
import java.math.BigInteger;
import java.sql.DriverManager;
import java.sql.DriverPropertyInfo;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a URL and its properties ask for.
 *
 * @param address the URL without its prefix and properties
 * @param properties those that were given, which a server is to connect with
 */
record ConnectionSettings(
    String address,
    SessionOptions options,
    String schema,
    boolean autoCommit,
    String user,
    Duration loginTimeout,
    Map<String, String> properties) {
  static final String PREFIX = "jdbc:bennu:";
  /** The property, and also the client info. */
  static final String APPLICATION = "ApplicationName";

  private static final int DEFAULT_LOGIN_SECONDS = 10;

  private enum Property {
    AUTO_COMMIT(
        "AutoCommit",
        "Whether auto-commit starts on. It does, unless Mode=phoenix.",
        "true",
        "false"),
    CURRENT_SCN("CurrentSCN", "Reads as of just before this time, in epoch milliseconds."),
    MODE(
        "Mode",
        "phoenix restores Phoenix's habits for auto-commit, '', backslashes and dates.",
        "bennu",
        "phoenix"),
    INSERT(
        "Insert",
        "upsert runs each INSERT as an UPSERT, so that it can be repeated.",
        "insert",
        "upsert"),
    LOGIN_TIMEOUT("loginTimeout", "The seconds after which connecting gives up."),
    SCHEMA("schema", "The schema of unqualified table names."),
    TENANT_ID("TenantId", "The tenant whose rows, views and sequences the connection sees."),
    TLS(TlsChoice.TLS, "true or false. Unless it is given, only loopback does without TLS."),
    SERVER_CERTIFICATE(
        TlsChoice.SERVER_CERTIFICATE,
        "A PEM file with the server's certificate, or its authority's. It turns TLS on."),
    APPLICATION_NAME(APPLICATION, "The name that SYSTEM.SESSIONS shows for the connection."),
    USER("user", "Who logs in. A database without users ignores it."),
    PASSWORD("password", "The user's password.");

    private final String spelling;
    private final String description;

    /** The default comes first. Empty if the value is free. */
    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> choices;

    Property(String spelling, String description, String... choices) {
      this.choices = List.of(choices);
      this.spelling = spelling;
      this.description = description;
    }

    static Optional<Property> named(String name) {
      return Arrays.stream(values())
          .filter(p -> p.spelling.equalsIgnoreCase(name))
          .findFirst();
    }
  }

  /** The URL overrides {@code info}. Tools add their own entries to that, so it may hold others. */
  private static Map<Property, String> given(String url, @Nullable Properties info) {
    Map<Property, String> given = new EnumMap<>(Property.class);
    if (info != null) {
      for (String name : info.stringPropertyNames()) {
        Property.named(name).ifPresent(property -> given.put(property, info.getProperty(name)));
      }
      info.forEach((name, value) -> Property.named(name.toString())
          .ifPresent(property -> given.put(property, value.toString())));
    }
    String[] parts = url.substring(PREFIX.length()).split(";", -1);
    for (String part : parts) {
      if (isMisplacedPassword(part)) {
        // It would be taken for a part of a name, and be shown wherever that is.
        throw SqlError.CANNOT_CONNECT.with(
            "The URL has password= in the wrong place. Put a ';' before each property.");
      }
    }
    for (int i = 1; i < parts.length; i++) {
      if (parts[i].isBlank()) {
        continue;
      }
      String[] pair = parts[i].split("=", 2);
      boolean known = pair.length == 2 && Property.named(pair[0].strip()).isPresent();
      if (!known && url.matches("(?is).*(password|@).*")) {
        // What is not understood may be a part of the password, so it is not repeated.
        throw SqlError.CANNOT_CONNECT.with(("Part %d of the URL is not a known NAME=VALUE. A"
                + " password with a ';' must be given apart from the URL.")
            .formatted(i + 1));
      }
      given.put(inUrl(pair[0], pair.length == 2), pair[1]);
    }
    given.replaceAll((property, value) ->
        property == Property.TENANT_ID || property == Property.PASSWORD ? value : value.strip());
    return given;
  }

  private static boolean isMisplacedPassword(String part) {
    String lower = part.strip().toLowerCase(Locale.ROOT);
    return lower.contains("password=") && !lower.startsWith("password");
  }

  private static Property inUrl(String name, boolean hasValue) {
    return Property.named(name.strip())
        .filter(unused -> hasValue)
        .orElseThrow(() -> SqlError.CANNOT_CONNECT.with(
            "The URL has the property '%s'. Write NAME=VALUE, where NAME is one of %s."
                .formatted(
                    name,
                    Arrays.stream(Property.values())
                        .map(each -> each.spelling)
                        .collect(Collectors.joining(", ")))));
  }

  static void checkInUrl(String name, boolean hasValue) {
    inUrl(name, hasValue);
  }

  static ConnectionSettings parse(String url, @Nullable Properties info) {
    Map<Property, String> given = given(url, info);
    if (given.getOrDefault(Property.TENANT_ID, "none").isBlank()) {
      // Taking it for no tenant would show every tenant's rows.
      throw SqlError.CANNOT_CONNECT.with("TenantId is blank. Name a tenant, or leave it out.");
    }
    given.values().removeAll(Set.of(""));
    checkTls(given);
    Map<String, String> bySpelling = new HashMap<>();
    for (Map.Entry<Property, String> entry : given.entrySet()) {
      bySpelling.put(entry.getKey().spelling, entry.getValue());
    }
    return new ConnectionSettings(
        url.substring(PREFIX.length()).split(";", 2)[0],
        new SessionOptions(
            scn(given.get(Property.CURRENT_SCN)),
            choice(Property.MODE, given).equals("phoenix"),
            given.getOrDefault(Property.TENANT_ID, ""),
            choice(Property.INSERT, given).equals("upsert"),
            null),
        identifier(given.getOrDefault(Property.SCHEMA, "")),
        choice(Property.AUTO_COMMIT, given).equals("true"),
        given.getOrDefault(Property.USER, ""),
        loginTimeout(given.get(Property.LOGIN_TIMEOUT)),
        bySpelling);
  }

  private static void checkTls(Map<Property, String> given) {
    String tls = given.getOrDefault(Property.TLS, "true");
    if (tls.equalsIgnoreCase("false") && given.containsKey(Property.SERVER_CERTIFICATE)) {
      throw SqlError.CANNOT_CONNECT.with("serverCertificate needs TLS. Leave out tls=false.");
    } else if (!tls.equalsIgnoreCase("true") && !tls.equalsIgnoreCase("false")) {
      throw SqlError.CANNOT_CONNECT.with("tls is '" + tls + "'. It must be true or false.");
    }
  }

  Login login() {
    return new Login(
        user, properties.getOrDefault(Property.PASSWORD.spelling, ""), options.tenant(), "");
  }

  /** Leaves out the password. */
  @Override
  public String toString() {
    return PREFIX + address;
  }

  /** Gives a new session the settings that it may later change. */
  Backend applyTo(Backend session) {
    session.setDefaultSchema(schema);
    session.setAutoCommit(autoCommit);
    if (properties.containsKey(APPLICATION)) {
      session.setApplication(properties.get(APPLICATION));
    }
    return session;
  }

  private static long scn(@Nullable String text) {
    if (text == null) {
      return ReadView.UNBOUNDED;
    }
    if (!text.matches("[0-9]{1,19}") || new BigInteger(text).bitLength() >= Long.SIZE) {
      throw SqlError.CANNOT_CONNECT.with(
          "CurrentSCN is '" + text + "'. It must be a time in epoch milliseconds, 0 or more.");
    }
    return Long.parseLong(text);
  }

  private static String usual(Property property, Map<Property, String> given) {
    boolean off =
        property == Property.AUTO_COMMIT && "phoenix".equalsIgnoreCase(given.get(Property.MODE));
    return property.choices.get(off ? 1 : 0);
  }

  private static String choice(Property property, Map<Property, String> given) {
    String value = given.getOrDefault(property, usual(property, given));
    for (String choice : property.choices) {
      if (choice.equalsIgnoreCase(value)) {
        return choice;
      }
    }
    throw SqlError.CANNOT_CONNECT.with("%s is '%s'. It must be %s."
        .formatted(property.spelling, value, String.join(" or ", property.choices)));
  }

  private static Duration loginTimeout(@Nullable String text) {
    if (text != null && !text.matches("[0-9]{1,10}")) {
      throw SqlError.CANNOT_CONNECT.with(
          "loginTimeout is '" + text + "'. It must be a whole number of seconds.");
    }
    long seconds = text == null ? 0 : Long.parseLong(text);
    seconds = seconds > 0 ? seconds : DriverManager.getLoginTimeout();
    return Duration.ofSeconds(seconds > 0 ? seconds : DEFAULT_LOGIN_SECONDS);
  }

  private static String identifier(String name) {
    return name.length() > 1 && name.startsWith("\"") && name.endsWith("\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name.toUpperCase(Locale.ROOT);
  }

  /** Each property, with the value that is given for it or else its default. */
  static DriverPropertyInfo[] describe(@Nullable String url, @Nullable Properties info) {
    Map<Property, String> given = given(url != null && url.startsWith(PREFIX) ? url : PREFIX, info);
    return Arrays.stream(Property.values())
        .map(property -> {
          DriverPropertyInfo described = new DriverPropertyInfo(
              property.spelling, property == Property.PASSWORD ? null : given.get(property));
          described.description = property.description;
          if (!property.choices.isEmpty()) {
            described.value = given.getOrDefault(property, usual(property, given));
            described.choices = property.choices.toArray(new String[0]);
          }
          return described;
        })
        .toArray(DriverPropertyInfo[]::new);
  }
}
