package dev.driftless.core;

/** A key and its value. The arrays are not copied, so nobody may change them afterwards. */
public final class StateEntry {
  private final byte[] key;
  private final byte[] value;

  public StateEntry(byte[] key, byte[] value) {
    if (key.length > StateView.MAX_KEY_BYTES) {
      throw new IllegalArgumentException(
          "A state key has at most " + StateView.MAX_KEY_BYTES + " bytes, not " + key.length);
    }
    this.key = key;
    this.value = value;
  }

  public byte[] key() {
    return key;
  }

  public byte[] value() {
    return value;
  }
}
