package sun.nio.ch;

import java.nio.channels.AsynchronousFileChannel;
import java.nio.channels.Channel;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.util.ArrayList;
import java.util.List;

/** A lock on part of a file. Within one process, locks may not overlap even when they are shared. */
final class MemoryFileLock extends FileLock {
    private static final List<MemoryFileLock> HELD = new ArrayList<>();

    private long inode;

    MemoryFileLock(FileChannel channel, long position, long size, boolean shared) {
        super(channel, position, size, shared);
    }

    MemoryFileLock(AsynchronousFileChannel channel, long position, long size, boolean shared) {
        super(channel, position, size, shared);
    }

    static void releaseAll(Channel channel) {
        synchronized (HELD) {
            if (!HELD.isEmpty()) HELD.removeIf(lock -> lock.acquiredBy() == channel);
        }
    }

    void acquire(long inode) {
        this.inode = inode;
        synchronized (HELD) {
            for (MemoryFileLock other : HELD) {
                if (other.inode == inode && other.overlaps(position(), size())) throw new OverlappingFileLockException();
            }
            HELD.add(this);
        }
    }

    @Override
    public boolean isValid() {
        synchronized (HELD) {
            return HELD.contains(this);
        }
    }

    @Override
    public void release() throws ClosedChannelException {
        if (!acquiredBy().isOpen()) throw new ClosedChannelException();
        synchronized (HELD) {
            HELD.remove(this);
        }
    }
}
