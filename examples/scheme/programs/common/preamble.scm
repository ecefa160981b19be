; What the programs share.

(define (size-argument default)
  (let ((arguments (cdr (command-line))))
    (if (null? arguments) default (string->number (car arguments)))))

(define (show . items)
  (for-each display items)
  (newline))

(define seed 1)
(define (random-below limit)
  (set! seed (modulo (* seed 48271) 2147483647))
  (modulo seed limit))
