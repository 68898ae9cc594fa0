package io.bennu.cli.secure;

import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.util.IPAddress;

/**
 * Makes a key, and a certificate that can vouch for no other. So to trust it is to trust one
 * server.
 */
final class SelfSigned {
  /** Every client holds a copy, so a renewal is work for all of them. */
  private static final Duration LIFE = Duration.ofDays(3_653);

  /** For clients whose clocks are behind. */
  private static final Duration HEAD_START = Duration.ofDays(1);

  private static final int SERIAL_BITS = 127;

  private SelfSigned() {}

  static Identity forHosts(List<String> hosts, Instant now) {
    BigInteger serial = new BigInteger(SERIAL_BITS, new SecureRandom()).setBit(SERIAL_BITS - 1);
    // OpenSSL finds a trusted certificate by its subject, so two servers must not share one.
    X500Name subject = new X500Name("CN=Bennu " + serial.toString(16));
    GeneralNames names = new GeneralNames(hosts.stream()
        .map(host -> new GeneralName(
            IPAddress.isValid(host) ? GeneralName.iPAddress : GeneralName.dNSName, host))
        .toArray(GeneralName[]::new));
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(new ECGenParameterSpec("secp256r1"));
      KeyPair pair = generator.generateKeyPair();
      X509CertificateHolder signed = new JcaX509v3CertificateBuilder(
              subject,
              serial,
              Date.from(now.minus(HEAD_START)),
              Date.from(now.plus(LIFE)),
              subject,
              pair.getPublic())
          .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
          .addExtension(
              Extension.extendedKeyUsage,
              false,
              new ExtendedKeyUsage(KeyPurposeId.id_kp_serverAuth))
          .addExtension(
              Extension.subjectKeyIdentifier,
              false,
              new JcaX509ExtensionUtils().createSubjectKeyIdentifier(pair.getPublic()))
          .addExtension(Extension.subjectAlternativeName, false, names)
          .build(new JcaContentSignerBuilder("SHA256withECDSA").build(pair.getPrivate()));
      return new Identity(
          pair.getPrivate(), List.of(new JcaX509CertificateConverter().getCertificate(signed)));
    } catch (GeneralSecurityException | OperatorCreationException | IOException e) {
      throw new IllegalStateException(e);
    }
  }
}
