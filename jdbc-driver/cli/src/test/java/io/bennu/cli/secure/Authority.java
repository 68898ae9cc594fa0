package io.bennu.cli.secure;

import java.io.IOException;
import java.io.StringWriter;
import java.math.BigInteger;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;

/** A root and an intermediate, which issues certificates for 127.0.0.1. */
final class Authority {

  final X509Certificate root;
  final X509Certificate intermediate;
  private final KeyPair signing = keys("EC");

  Authority() throws Exception {
    KeyPair top = keys("EC");
    root = sign("Root", top, "Root", top, Instant.now());
    intermediate = sign("Middle", signing, "Root", top, Instant.now());
  }

  static KeyPair keys(String algorithm) throws Exception {
    KeyPairGenerator generator = KeyPairGenerator.getInstance(algorithm);
    if (!algorithm.equals("Ed25519")) {
      generator.initialize(algorithm.equals("RSA") ? 2048 : 256);
    }
    return generator.generateKeyPair();
  }

  /** It is valid for a day on either side of that time. */
  X509Certificate issue(KeyPair keys, Instant around) throws Exception {
    return sign("Server", keys, "Middle", signing, around);
  }

  private static X509Certificate sign(
      String subject, KeyPair keys, String issuer, KeyPair issuers, Instant around)
      throws Exception {
    return new JcaX509CertificateConverter()
        .getCertificate(new JcaX509v3CertificateBuilder(
                new X500Name("CN=" + issuer),
                BigInteger.valueOf(around.toEpochMilli()),
                Date.from(around.minus(Duration.ofDays(1))),
                Date.from(around.plus(Duration.ofDays(1))),
                new X500Name("CN=" + subject),
                keys.getPublic())
            .addExtension(
                Extension.basicConstraints, true, new BasicConstraints(!subject.equals("Server")))
            .addExtension(
                Extension.subjectAlternativeName,
                false,
                new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(issuers.getPrivate())));
  }

  static String pem(Object... blocks) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter out = new JcaPEMWriter(text)) {
      for (Object block : blocks) {
        out.writeObject(block);
      }
    }
    return text.toString();
  }
}
