// Wrappers for the socket calls, which are not restarted on a socket that has a timeout.

#include <sys/socket.h>

#include "signals/wrap.h"

WRAP(int, accept, (int, file), (__SOCKADDR_ARG, peer), (socklen_t *, length));
WRAP(int, accept4, (int, file), (__SOCKADDR_ARG, peer), (socklen_t *, length), (int, flags));
WRAP(int, connect, (int, file), (__CONST_SOCKADDR_ARG, peer), (socklen_t, length));

WRAP(ssize_t, recv, (int, file), (void *, data), (size_t, bytes), (int, flags));
WRAP(ssize_t, recvfrom, (int, file), (void *, data), (size_t, bytes), (int, flags),
     (__SOCKADDR_ARG, peer), (socklen_t *, length));
WRAP(ssize_t, recvmsg, (int, file), (struct msghdr *, message), (int, flags));
WRAP(int, recvmmsg, (int, file), (struct mmsghdr *, messages), (unsigned, count), (int, flags),
     (struct timespec *, timeout));

WRAP(ssize_t, send, (int, file), (const void *, data), (size_t, bytes), (int, flags));
WRAP(ssize_t, sendto, (int, file), (const void *, data), (size_t, bytes), (int, flags),
     (__CONST_SOCKADDR_ARG, peer), (socklen_t, length));
WRAP(ssize_t, sendmsg, (int, file), (const struct msghdr *, message), (int, flags));
WRAP(int, sendmmsg, (int, file), (struct mmsghdr *, messages), (unsigned, count), (int, flags));

// What _FORTIFY_SOURCE turns two of those into.
ssize_t __recv_chk(int, void *, size_t, size_t, int);
ssize_t __recvfrom_chk(int, void *, size_t, size_t, int, __SOCKADDR_ARG, socklen_t *);
WRAP(ssize_t, __recv_chk, (int, file), (void *, data), (size_t, bytes), (size_t, room),
     (int, flags));
WRAP(ssize_t, __recvfrom_chk, (int, file), (void *, data), (size_t, bytes), (size_t, room),
     (int, flags), (__SOCKADDR_ARG, peer), (socklen_t *, length));
