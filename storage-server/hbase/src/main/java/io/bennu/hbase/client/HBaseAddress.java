package io.bennu.hbase.client;

import io.bennu.api.error.BennuException;
import io.bennu.api.error.SqlError;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What follows {@code jdbc:bennu:} in the URL of a database in HBase. */
record HBaseAddress(Cluster cluster, String namespace) {
  private static final String HOST = "(?:[\\w.-]+|\\[[\\p{XDigit}:.]+])";

  /** Phoenix writes a colon inside the quorum as {@code \:}, and may leave a part empty. */
  private static final Pattern FORM = Pattern.compile("hbase(?::"
      + "(?<hosts>(?:" + HOST + "(?:\\\\?:\\d+)?,)*+" + HOST + ")?"
      + "(?:\\\\?:(?<port>\\d+))?"
      + "(?::*(?<znode>/(?:[^:?/]+/?)*+))?"
      + "(?::+(?<principal>(?!\\d+:)[^:/?][^:?]*):(?<keytab>[^?]+))?:*"
      + ")?(?:\\?(?i:namespace)=(?<namespace>.*))?");

  /** An empty part is taken from {@code hbase-site.xml}. */
  record Cluster(String hosts, String port, String znode, String principal, String keytab) {}

  static HBaseAddress parse(String address) {
    Matcher parts = FORM.matcher(address.strip());
    if (!parts.matches()) {
      throw refuse("The URL names no HBase cluster.");
    }
    String namespace = Objects.requireNonNullElse(parts.group("namespace"), "bennu");
    if (!namespace.matches("\\w{1,100}") || namespace.equals("hbase")) {
      throw refuse("A namespace has up to 100 ASCII letters, digits and '_', and is not 'hbase'.");
    }
    String hosts = part(parts, "hosts").replace("\\:", ":");
    String port = part(parts, "port");
    Matcher ports = Pattern.compile(":(\\d+)(,|$)").matcher(hosts + ":" + port);
    while (ports.find()) {
      String each = ports.group(1);
      if (each.length() > 5 || Integer.parseInt(each) == 0 || Integer.parseInt(each) > 65_535) {
        throw refuse("The URL has the port " + each + ", which is not from 1 to 65535.");
      }
    }
    String znode = part(parts, "znode").replaceFirst("(?<=.)/+$", "");
    return new HBaseAddress(
        new Cluster(hosts, port, znode, part(parts, "principal"), part(parts, "keytab")),
        namespace);
  }

  private static String part(Matcher parts, String name) {
    return Objects.requireNonNullElse(parts.group(name), "");
  }

  private static BennuException refuse(String problem) {
    return SqlError.CANNOT_CONNECT.with(
        problem
            + " Write jdbc:bennu:hbase:HOST[,HOST...]:PORT[:/ZNODE][:PRINCIPAL:KEYTAB][?namespace=NAME].");
  }
}
