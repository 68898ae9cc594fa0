package io.bennu.cli.secure;

import java.net.IDN;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.bouncycastle.util.IPAddress;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * The names and addresses that a new certificate is for, spelt as the JDK lists a certificate's.
 */
final class HostNames implements ITypeConverter<String> {
  private static final List<String> LOOPBACK = List.of("localhost", "127.0.0.1", "0:0:0:0:0:0:0:1");
  private static final String LABEL = "[a-z0-9]([a-z0-9-]*[a-z0-9])?";

  /** One of only digits and dots is a mistyped address. */
  private static final String NAME = "(?![\\d.]+$)(\\*\\.)?(" + LABEL + "\\.)*" + LABEL;

  @Override
  public String convert(String text) {
    try {
      String literal = text.replaceAll("^\\[|]$", "");
      if (IPAddress.isValid(literal)) {
        InetAddress address = InetAddress.getByName(literal);
        if (address.isAnyLocalAddress()) {
          throw notAHost();
        }
        return spelt(address);
      }
      String name = IDN.toASCII(text.replaceFirst("\\.$", "")).toLowerCase(Locale.ROOT);
      if (name.matches(NAME)) {
        return name;
      }
    } catch (IllegalArgumentException | UnknownHostException e) {
      throw notAHost();
    }
    throw notAHost();
  }

  private static TypeConversionException notAHost() {
    return new TypeConversionException(
        "give a name or an address by which clients reach this machine, without a port");
  }

  private static String spelt(InetAddress address) {
    return address.getHostAddress().replaceFirst("%.*", "");
  }

  static List<String> withLoopback(List<String> hosts) {
    return Stream.concat(hosts.stream(), LOOPBACK.stream()).distinct().toList();
  }

  /** Its name, if that is one that a certificate can hold, and its addresses. */
  static List<String> ofThisMachine() throws SocketException {
    List<String> hosts = new ArrayList<>();
    try {
      hosts.add(new HostNames().convert(InetAddress.getLocalHost().getHostName()));
    } catch (UnknownHostException | TypeConversionException ignored) {
      // No client could connect by it.
    }
    NetworkInterface.networkInterfaces()
        .flatMap(NetworkInterface::inetAddresses)
        .filter(address -> !address.isLoopbackAddress() && !address.isLinkLocalAddress())
        .forEach(address -> hosts.add(spelt(address)));
    return hosts;
  }
}
