; Foreign objects: messages hop between mailboxes, which are often the only way to reach them. The
; size is the number of mailboxes.
(import (scheme base) (scheme write) (scheme process-context) (ice-9 q))
(load "common/preamble.scm")

(define size (size-argument 100))

(define mailboxes (vector-map (lambda (unused) (make-q)) (make-vector size #f)))
(define delivered 0)
(define checksum 0)

(define (send message) (enq! (vector-ref mailboxes (random-below size)) message))

; A message is the list of the mailboxes that it has been through.
(define (forward message index)
  (cond ((< (length message) 12) (send (cons index message)))
        (else (set! delivered (+ delivered 1))
              (set! checksum (modulo (apply + (* 31 checksum) message) 1000000007))
              (send (list index)))))

; Now and then a mailbox is replaced, and left to its finalizer.
(define (empty-mailbox index)
  (let ((mailbox (vector-ref mailboxes index)))
    (when (= 0 (random-below 8)) (vector-set! mailboxes index (make-q)))
    (do ((left (q-length mailbox) (- left 1)))
        ((= left 0))
      (forward (deq! mailbox) index))))

(do ((i 0 (+ i 1))) ((= i (* 8 size))) (send (list i)))

(do ((round 1 (+ round 1)))
    ((> round 20))
  (do ((index 0 (+ index 1))) ((= index size)) (empty-mailbox index))
  (when (= 0 (modulo round 5)) (show "round " round ": " delivered " delivered, " checksum)))
