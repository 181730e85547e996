/** The other end of a WebSocket. Once it has gone, sending does nothing. */
export interface Peer {
  /** The bytes become the peer's. */
  send(message: string | Uint8Array): void;
  /** What has been sent and not yet taken. */
  backlogBytes(): number;
  /** Cuts it off. */
  drop(): void;
}

export interface PeerListener {
  receive(text: string): void;
  closed(): void;
}
