package io.bennu.jdbc;

import io.bennu.api.ReadView;
import io.bennu.api.error.SqlError;
import io.bennu.jdbc.session.SessionOptions;
import java.math.BigInteger;
import java.sql.DriverPropertyInfo;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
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
    String user,
    Map<String, String> properties) {
  static final String PREFIX = "jdbc:bennu:";

  private enum Property {
    CURRENT_SCN("CurrentSCN", "Reads as of just before this time, in epoch milliseconds."),
    MODE("Mode", "phoenix restores Phoenix's habits for auto-commit, '', backslashes and dates."),
    SCHEMA("schema", "The schema of unqualified table names."),
    TENANT_ID("TenantId", "The tenant whose rows, views and sequences the connection sees."),
    USER("user", "Not checked: Bennu has no accounts."),
    PASSWORD("password", "Not checked: Bennu has no accounts.");

    private final String spelling;
    private final String description;

    Property(String spelling, String description) {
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
  static ConnectionSettings parse(String url, @Nullable Properties info) {
    Map<Property, String> given = new EnumMap<>(Property.class);
    if (info != null) {
      for (String name : info.stringPropertyNames()) {
        Property.named(name).ifPresent(property -> given.put(property, info.getProperty(name)));
      }
      info.forEach((name, value) -> Property.named(name.toString())
          .ifPresent(property -> given.put(property, value.toString())));
    }
    String[] parts = url.substring(PREFIX.length()).split(";", -1);
    for (int i = 1; i < parts.length; i++) {
      if (parts[i].isBlank()) {
        continue;
      }
      String[] pair = parts[i].split("=", 2);
      Optional<Property> property = Property.named(pair[0].strip());
      if (property.isEmpty() || pair.length < 2) {
        throw SqlError.CANNOT_CONNECT.with(
            "The URL has the property '%s'. Write NAME=VALUE, where NAME is CurrentSCN, Mode, schema, TenantId, user or password."
                .formatted(pair[0]));
      }
      given.put(property.get(), pair[1]);
    }
    given.replaceAll((property, value) -> property == Property.TENANT_ID ? value : value.strip());
    if (given.getOrDefault(Property.TENANT_ID, "none").isBlank()) {
      // Taking it for no tenant would show every tenant's rows.
      throw SqlError.CANNOT_CONNECT.with("TenantId is blank. Name a tenant, or leave it out.");
    }
    given.values().removeIf(String::isEmpty);
    return new ConnectionSettings(
        parts[0],
        new SessionOptions(
            scn(given.get(Property.CURRENT_SCN)),
            phoenixMode(given.get(Property.MODE)),
            given.getOrDefault(Property.TENANT_ID, "")),
        identifier(given.getOrDefault(Property.SCHEMA, "")),
        given.getOrDefault(Property.USER, ""),
        given.keySet().stream().collect(Collectors.toMap(each -> each.spelling, given::get)));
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

  private static boolean phoenixMode(@Nullable String mode) {
    if (mode != null && !mode.equalsIgnoreCase("phoenix") && !mode.equalsIgnoreCase("bennu")) {
      throw SqlError.CANNOT_CONNECT.with("Mode is '" + mode + "'. It must be bennu or phoenix.");
    }
    return "phoenix".equalsIgnoreCase(mode);
  }

  private static String identifier(String name) {
    return name.length() > 1 && name.startsWith("\"") && name.endsWith("\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name.toUpperCase(Locale.ROOT);
  }

  static DriverPropertyInfo[] describe() {
    return Arrays.stream(Property.values())
        .map(property -> {
          DriverPropertyInfo info = new DriverPropertyInfo(property.spelling, null);
          info.description = property.description;
          return info;
        })
        .toArray(DriverPropertyInfo[]::new);
  }
}
