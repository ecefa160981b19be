; Each turn goes through every kind of tail position.
(define (ping n)
  (cond ((= n 0) 'done)
        ((- n 1) => (lambda (n) (case 1 ((1) (and #t (or #f (when #t (unless #f (pong n)))))))))))

(define pong
  (case-lambda
    ((n) (let* ((a n) (b a))
           (letrec ((c b))
             (do () (#t (apply pong c '(again)))))))
    ((n unused) (call-with-values (lambda () n) (lambda (n) (begin 0 (if #t (ping n))))))))

(display (ping 30000))
(newline)

(define (countdown n) (delay-force (if (= n 0) (delay 'done) (countdown (- n 1)))))
(display (force (countdown 50000)))
