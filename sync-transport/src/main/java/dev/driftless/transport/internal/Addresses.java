package dev.driftless.transport.internal;

import dev.driftless.core.PassingFault;
import dev.driftless.core.SyncException;
import dev.driftless.core.internal.Names;
import java.io.IOException;
import java.net.URI;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.stream.Stream;

/** Checks URLs, and speaks of them without the parts that can hold a secret. */
public final class Addresses {
  private static final int LONGEST_LINE = 2000;

  private Addresses() {}

  public static URI require(URI uri) {
    if (!("http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme()))
        || uri.getHost() == null
        || uri.getPort() > 0xffff) {
      throw new IllegalArgumentException(
          "A URL must start with http:// or https:// and a host name, which has no underscore");
    }
    return uri;
  }

  /** Scheme, host and port. A path can be a token, as that of a webhook is. */
  public static String shown(URI uri) {
    return uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
  }

  /** A certificate that is not trusted stays so, and any other failure may pass. */
  public static SyncException unreachable(URI uri, IOException e) {
    String message =
        "No answer from "
            + shown(uri)
            + ": "
            + oneLine(e.toString().replace(uri.toString(), shown(uri)));
    return Stream.<Throwable>iterate(e, Objects::nonNull, Throwable::getCause)
            .anyMatch(CertificateException.class::isInstance)
        ? new SyncException(message)
        : new PassingFault(message);
  }

  /** Text from the far side, fit for a log. */
  public static String oneLine(String text) {
    return Names.oneLine(text.substring(0, Math.min(text.length(), LONGEST_LINE)));
  }
}
